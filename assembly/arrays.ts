// Typed views of memory that the caller owns. Each is a bare pointer: no length, no bounds check, no allocation.

@unmanaged
export class Ints {
  @inline @operator("[]") get(index: i32): i32 {
    return load<i32>(changetype<usize>(this) + ((<usize>index) << 2));
  }

  @inline @operator("[]=") set(index: i32, value: i32): void {
    store<i32>(changetype<usize>(this) + ((<usize>index) << 2), value);
  }

  /** The address of an element, for vector loads and stores. */
  @inline at(index: i32): usize {
    return changetype<usize>(this) + ((<usize>index) << 2);
  }
}

@unmanaged
export class Floats {
  @inline @operator("[]") get(index: i32): f32 {
    return load<f32>(changetype<usize>(this) + ((<usize>index) << 2));
  }

  @inline @operator("[]=") set(index: i32, value: f32): void {
    store<f32>(changetype<usize>(this) + ((<usize>index) << 2), value);
  }

  @inline at(index: i32): usize {
    return changetype<usize>(this) + ((<usize>index) << 2);
  }
}

@unmanaged
export class Bytes {
  @inline @operator("[]") get(index: i32): i32 {
    return <i32>load<u8>(changetype<usize>(this) + <usize>index);
  }

  @inline @operator("[]=") set(index: i32, value: i32): void {
    store<u8>(changetype<usize>(this) + <usize>index, value);
  }

  @inline at(index: i32): usize {
    return changetype<usize>(this) + <usize>index;
  }
}

@unmanaged
export class Vectors {
  @inline @operator("[]") get(index: i32): v128 {
    return v128.load(changetype<usize>(this) + ((<usize>index) << 4));
  }

  @inline @operator("[]=") set(index: i32, value: v128): void {
    v128.store(changetype<usize>(this) + ((<usize>index) << 4), value);
  }
}

@unmanaged
export class Shorts {
  @inline @operator("[]") get(index: i32): i32 {
    return <i32>load<u16>(changetype<usize>(this) + ((<usize>index) << 1));
  }

  @inline @operator("[]=") set(index: i32, value: i32): void {
    store<u16>(changetype<usize>(this) + ((<usize>index) << 1), value);
  }

  @inline at(index: i32): usize {
    return changetype<usize>(this) + ((<usize>index) << 1);
  }
}

@unmanaged
export class Longs {
  @inline @operator("[]") get(index: i32): i64 {
    return load<i64>(changetype<usize>(this) + ((<usize>index) << 3));
  }

  @inline @operator("[]=") set(index: i32, value: i64): void {
    store<i64>(changetype<usize>(this) + ((<usize>index) << 3), value);
  }
}

@unmanaged
export class Doubles {
  @inline @operator("[]") get(index: i32): f64 {
    return load<f64>(changetype<usize>(this) + ((<usize>index) << 3));
  }

  @inline @operator("[]=") set(index: i32, value: f64): void {
    store<f64>(changetype<usize>(this) + ((<usize>index) << 3), value);
  }
}
