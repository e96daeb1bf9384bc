// @ts-check
// A manifest can only name an adapter inside the extension, and `trapdoor` is on the PATH.
const vscode = require("vscode");

/** @param {vscode.ExtensionContext} context */
exports.activate = (context) => {
  const factory = {
    /** @returns {vscode.DebugAdapterExecutable} */
    createDebugAdapterDescriptor: () =>
      new vscode.DebugAdapterExecutable(vscode.workspace.getConfiguration("trapdoor").get("path", "trapdoor"), ["dap"]),
  };
  context.subscriptions.push(vscode.debug.registerDebugAdapterDescriptorFactory("trapdoor", factory));
};
