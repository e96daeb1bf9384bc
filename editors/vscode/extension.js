// @ts-check
// A manifest can only name an adapter inside the extension, and `trapdoor` is on the PATH.
const { spawnSync } = require("child_process");
const vscode = require("vscode");

const THIS_FILE = { type: "trapdoor", request: "launch", name: "Trapdoor", program: "${file}", stopOnEntry: true };

/** @returns {string} */
const program = () => vscode.workspace.getConfiguration("trapdoor").get("path", "trapdoor");

/**
 * @param {vscode.WorkspaceFolder | undefined} _folder
 * @param {vscode.DebugConfiguration} given
 * @returns {vscode.DebugConfiguration | undefined}
 */
function resolveDebugConfiguration(_folder, given) {
  // VS Code says nothing when it cannot start an adapter.
  if (spawnSync(program(), ["--version"]).error) {
    vscode.window.showErrorMessage(`Cannot run "${program()}". Put it on the PATH, or give its place in the setting trapdoor.path.`);
    return undefined;
  }
  // Without a launch.json the configuration is empty, and F5 would do nothing.
  return given.type ? given : { ...THIS_FILE, ...given };
}

/** @param {vscode.ExtensionContext} context */
exports.activate = (context) => {
  const createDebugAdapterDescriptor = () => new vscode.DebugAdapterExecutable(program(), ["dap"]);
  context.subscriptions.push(
    vscode.debug.registerDebugAdapterDescriptorFactory("trapdoor", { createDebugAdapterDescriptor }),
    vscode.debug.registerDebugConfigurationProvider("trapdoor", { resolveDebugConfiguration }),
  );
};
