// The tarball, installed outside the checkout, runs the README's programs.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PACKAGE, serve, temporaryFolder } from "./support.js";

const readme = readFileSync(join(PACKAGE, "README.md"), "utf8");
const programs = [...readme.matchAll(/```ts\n(.*?)```\n\n[^\n]*?t prints `(.*?)`/gs)];

test("the installed package", async (t) => {
  const folder = temporaryFolder(t);
  const run = (program: string, ...args: string[]) =>
    execFileSync(program, args, { cwd: folder, encoding: "utf8", timeout: 120_000 }).trim();
  const { address } = await serve(t, []);
  // Without its scripts, since building again would rewrite what the other tests are loading.
  const tarball = run("npm", "pack", "--silent", "--ignore-scripts", PACKAGE);
  writeFileSync(join(folder, "package.json"), "{}");
  run("npm", "install", "--silent", "--prefer-offline", "--no-audit", `./${tarball}`);

  await t.test("runs the README's programs, which pass strict TypeScript", () => {
    assert.equal(programs.length, readme.split("```ts").length - 1);
    const files = programs.map(([, program, output], i) => {
      writeFileSync(join(folder, `game${i}.mjs`), program!);
      writeFileSync(join(folder, `game${i}.mts`), program!);
      assert.equal(run(process.execPath, `game${i}.mjs`, address), output);
      return `game${i}.mts`;
    });
    const modules = join(PACKAGE, "node_modules");
    const flags =
      "--strict --noEmit --skipDefaultLibCheck --lib es2022 --module nodenext --types node --typeRoots".split(
        " ",
      );
    run(join(modules, ".bin", "tsc"), ...flags, join(modules, "@types"), ...files);
  });

  await t.test("has the project's licence", () => {
    const licence = (...path: string[]) => readFileSync(join(...path, "LICENSE"), "utf8");
    assert.equal(licence(folder, "node_modules", "slidebox"), licence(PACKAGE, "..", ".."));
  });

  await t.test("lets a process end with its client idle", () => {
    const program = `import { Client } from "slidebox";
      console.log((await new Client("${address}", { timeoutMs: Infinity }).info()).protocol + "");`;
    assert.equal(run(process.execPath, "--input-type=module", "--eval", program), "1");
  });
});
