// @ts-check
// Starts `nvvm-opgen lsp` for .ops files.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/** @returns {Promise<void>} */
exports.activate = () => {
  /** @type {string} */
  const command = vscode.workspace.getConfiguration("nvvm-ops").get("program", "nvvm-opgen");
  const synchronize = { fileEvents: vscode.workspace.createFileSystemWatcher("**/*.ops") };
  const options = { documentSelector: [{ language: "nvvm-ops" }], synchronize };
  client = new LanguageClient("nvvm-ops", { command, args: ["lsp"] }, options);
  return client.start();
};

/** @returns {Promise<void> | undefined} */
exports.deactivate = () => client?.stop();
