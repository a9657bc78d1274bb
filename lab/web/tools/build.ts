// Writes the message types and the bundles. With --check it writes nothing, and fails if any is stale.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { compile } from "json-schema-to-typescript";

const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const PYTHON = join(ROOT, ".venv", process.platform === "win32" ? "Scripts/python.exe" : "bin/python");
const PRINT_SCHEMA = "import json, lab.seats.messages as m; print(json.dumps(m.schema()))";
const BANNER = "// Made by `npm run build`. Do not edit.";

function messageTypes(): Promise<string> {
  const schema = execFileSync(PYTHON, ["-c", PRINT_SCHEMA], { cwd: ROOT, encoding: "utf8" });
  // Pydantic gives each field a title, and each title would become a type of its own.
  const parsed = JSON.parse(schema, (key, value) =>
    key === "title" && typeof value === "string" ? undefined : value,
  );
  return compile(parsed, "Message", { bannerComment: BANNER, additionalProperties: false });
}

async function bundle(entry: string): Promise<string> {
  const { outputFiles, metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: [entry],
    bundle: true,
    format: "esm",
    target: "es2022",
    banner: { js: BANNER },
    metafile: true,
    write: false,
  });
  const foreign = Object.keys(metafile.inputs).find((path) => !path.startsWith("lab/web/"));
  if (foreign) throw new Error(`A bundle holds only our own code, but ${entry} takes in ${foreign}.`);
  const script = outputFiles.map((file) => file.text).join("");
  // A replay has its script inline. esbuild escapes "</script" in strings, but not "<!--".
  if (/<\/script|<!--/i.test(script)) throw new Error(`${entry} has text that would break a <script>.`);
  return script;
}

const OUTPUTS = {
  "lab/web/bundles/jupyter.js": () => bundle("lab/web/hosts/jupyter.ts"),
  "lab/web/bundles/replay.js": () => bundle("lab/web/hosts/replay.ts"),
  "lab/web/bundles/room.js": () => bundle("lab/web/hosts/room.ts"),
  "lab/web/connection/messages.ts": messageTypes,
};

for (const [name, make] of Object.entries(OUTPUTS)) {
  const [path, text] = [join(ROOT, name), await make()];
  if (existsSync(path) && readFileSync(path, "utf8") === text) continue;
  if (process.argv.includes("--check")) {
    console.error(`${name} is stale. Run \`npm run build\` and commit the result.`);
    process.exitCode = 1;
  } else {
    writeFileSync(path, text);
    console.log(`Wrote ${name}`);
  }
}
