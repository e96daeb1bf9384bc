// @ts-check
// A manifest can only name an adapter inside the extension, and `trapdoor` is on the PATH.
const { spawnSync } = require("child_process");
const vscode = require("vscode");

const THIS_FILE = { type: "trapdoor", request: "launch", name: "Trapdoor", program: "${file}", stopOnEntry: true };

/** @param {vscode.ExtensionContext} context */
exports.activate = (context) => {
  const factory = {
    /** @returns {vscode.DebugAdapterExecutable} */
    createDebugAdapterDescriptor: () => {
      const program = vscode.workspace.getConfiguration("trapdoor").get("path", "trapdoor");
      // VS Code says nothing when it cannot start an adapter.
      if (spawnSync(program, ["--version"]).error) {
        throw new Error(`Cannot run "${program}". Put it on the PATH, or give its place in the setting trapdoor.path.`);
      }
      return new vscode.DebugAdapterExecutable(program, ["dap"]);
    },
  };
  const provider = {
    /**
     * Without a launch.json the configuration is empty, and F5 would do nothing.
     * @param {vscode.WorkspaceFolder | undefined} _folder
     * @param {vscode.DebugConfiguration} given
     * @returns {vscode.DebugConfiguration}
     */
    resolveDebugConfiguration: (_folder, given) => (given.type ? given : { ...THIS_FILE, ...given }),
  };
  context.subscriptions.push(
    vscode.debug.registerDebugAdapterDescriptorFactory("trapdoor", factory),
    vscode.debug.registerDebugConfigurationProvider("trapdoor", provider),
  );
};
