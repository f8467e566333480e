// Runs the Khronos validator on every built-in .glb, and fails on any error or warning.
//
//     npm install --prefix build/validator gltf-validator
//     NODE_PATH=build/validator/node_modules node tools/validate_content.js [FOLDER]

const fs = require("node:fs");
const path = require("node:path");
const validator = require("gltf-validator");

const WARNING = 1; // severities: 0 error, 1 warning, 2 information, 3 hint

function modelsIn(folder) {
  return fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const file = path.join(folder, entry.name);
    return entry.isDirectory() ? modelsIn(file) : file.endsWith(".glb") ? [file] : [];
  });
}

async function main() {
  const files = modelsIn(process.argv[2] ?? path.join(__dirname, "..", "models"));
  let faults = 0;
  for (const file of files) {
    const report = await validator.validateBytes(new Uint8Array(fs.readFileSync(file)));
    for (const issue of report.issues.messages.filter((issue) => issue.severity <= WARNING)) {
      console.error(`${file}: ${issue.pointer}: ${issue.message}`);
      faults += 1;
    }
  }
  console.log(`${files.length} models, ${faults} errors and warnings`);
  process.exitCode = faults || !files.length ? 1 : 0;
}

main();
