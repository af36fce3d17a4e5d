// Starts `tiltyard lsp`, which does all the work.

import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { promisify } from "node:util";

import { commands, type ExtensionContext, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

/** The server says nothing of such a file unless a pack reads it. */
const SHEETS = { scheme: "file", pattern: "**/*.{csv,tsv,txt,json}" };

let client: LanguageClient | undefined;

async function start(): Promise<void> {
  await deactivate();
  const command = workspace.getConfiguration("tilt").get<string>("program") || "tiltyard";
  // Windows looks for a program in the present folder first, and a stranger's pack could have one there.
  const options = { cwd: homedir() };
  try {
    await promisify(execFile)(command, ["lsp", "--help"], options);
  } catch {
    const message = `Tilt could not start \`${command} lsp\`. Install Tiltyard, or give its path in the setting tilt.program.`;
    return void window.showErrorMessage(message);
  }
  const documentSelector = [{ scheme: "file", language: "tilt" }, { scheme: "untitled", language: "tilt" }, SHEETS];
  client = new LanguageClient("tilt", "Tilt", { command, args: ["lsp"], options }, { documentSelector });
  await client.start();
}

export async function activate(context: ExtensionContext): Promise<void> {
  context.subscriptions.push(
    commands.registerCommand("tilt.restart", start),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("tilt.program") && start()),
  );
  await start();
}

export async function deactivate(): Promise<void> {
  const running = client;
  client = undefined;
  await running?.dispose();
}
