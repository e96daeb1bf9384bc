// @ts-check
// A manifest can only name an adapter inside the extension, and `trapdoor` is on the PATH.
const vscode = require("vscode");

const THIS_FILE = { type: "trapdoor", request: "launch", name: "Trapdoor", program: "${file}", stopOnEntry: true };

/** @param {vscode.ExtensionContext} context */
exports.activate = (context) => {
  const factory = {
    /** @returns {vscode.DebugAdapterExecutable} */
    createDebugAdapterDescriptor: () =>
      new vscode.DebugAdapterExecutable(vscode.workspace.getConfiguration("trapdoor").get("path", "trapdoor"), ["dap"]),
  };
  const provider = {
    /**
     * Without a launch.json the configuration is empty, and F5 would do nothing.
     * @param {vscode.WorkspaceFolder | undefined} _folder
     * @param {vscode.DebugConfiguration} given
     * @returns {vscode.DebugConfiguration}
     */
    resolveDebugConfiguration: (_folder, given) =>
      given.type ? given : { ...THIS_FILE, ...given },
  };
  context.subscriptions.push(
    vscode.debug.registerDebugAdapterDescriptorFactory("trapdoor", factory),
    vscode.debug.registerDebugConfigurationProvider("trapdoor", provider),
  );
};
