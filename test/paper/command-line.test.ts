import { beforeAll, expect, test } from "vitest";
import { workspace } from "../cli/support.js";

const { run, output, json } = workspace({ inProcess: true });
const MODEL = "--widths 32,512 --degree 24 --active 2";

beforeAll(async () => {
  await output(`generate ${MODEL} --wiring regular -o truth.npz`);
  await output("sample truth.npz --count 6000 -o samples.npz");
});

test("learn --method paper learns a net that check passes", async () => {
  const printed = await output("check truth.npz");
  expect(printed).toMatch(/recovery 5′ +100% +32 units/);
  expect(printed).toMatch(/P_sing\+ .* sampled pairs of nodes/);
  expect(printed).toMatch(/should work with order (2 or )?3/);
  await output(`learn samples.npz --method paper ${MODEL} -o net.npz`);
  expect(await json("score truth.npz net.npz")).toMatchObject({ agreement: 1 });
});

test.each([
  ["--method paper --widths 32,256 --active 2", "--method paper needs --degree"],
  ["--method paper --widths 32,99 --degree 20 --active 2", "--widths must be"],
  [`--method paper ${MODEL} --order 7`, "--order must be one of 2, 3"],
  [`--method paper ${MODEL} --depth 1`, "--depth is not for --method paper"],
  [MODEL, "--widths needs --method paper"],
])("learn %s names the flag", async (flags, message) => {
  expect(await run(`learn samples.npz ${flags} -o none.npz`)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
});
