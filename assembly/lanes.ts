/** The sum of four floats. */
export function total(lanes: v128): f32 {
  const halves = f32x4.add(lanes, f32x4.shuffle(lanes, lanes, 2, 3, 2, 3));
  return f32x4.extract_lane(halves, 0) + f32x4.extract_lane(halves, 1);
}
