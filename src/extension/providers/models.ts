import * as vscode from 'vscode';
import {
  connectToEndpoint,
  endpointFromEnvironment,
  ModelError,
  parseEndpointUrl,
} from '../../api';
import type { ModelProvider } from '../../api/models';
import type { ChatModel } from '../../models/chat-model';
import type { Party, Run } from '../../transcript/run';
import { answered } from '../notify';
import { readSettings } from '../settings';
import type { Keys } from './keys';
import { askForModel, setUpModels } from './set-up';
import { VsCodeModel } from './vscode-model';

async function vsCodeProvider(): Promise<ModelProvider> {
  const models = await vscode.lm.selectChatModels();
  return {
    destination: "VS Code's language model provider",
    isOnThisMachine: false,
    names: () => Promise.resolve(models.map(({ id }) => id)),
    model(name) {
      const model = models.find(({ id }) => id === name);
      if (model) return new VsCodeModel(model);
      throw new ModelError('permission', name, 'VS Code does not offer it now');
    },
  };
}

async function endpointProvider(address: string, keys: Keys): Promise<ModelProvider> {
  const url = address === '' ? endpointFromEnvironment().url : parseEndpointUrl(address);
  return connectToEndpoint(await keys.endpointAt(url));
}

/** The user's models, by the part that each plays. */
export class Models {
  private offered: Promise<string[]> | undefined;

  private constructor(private readonly provider: ModelProvider) {}

  static hasJudge(): boolean {
    const { model, judgeModel } = readSettings();
    return model !== '' || judgeModel !== '';
  }

  /** Walks the user through set-up first, if no model is set. */
  static async connect(keys: Keys): Promise<Models> {
    if (!Models.hasJudge()) await setUpModels(keys);
    const { provider, endpoint } = readSettings();
    return new Models(
      await (provider === 'vscode' ? vsCodeProvider() : endpointProvider(endpoint, keys)),
    );
  }

  get destination(): string {
    return this.provider.destination;
  }

  judge(): ChatModel {
    const { judgeModel, model } = readSettings();
    return this.provider.model(judgeModel || model);
  }

  /** A judge for one command, in place of the one in the settings. */
  async askForJudge(): Promise<ChatModel> {
    const hint = 'Choose a stronger model, or one with a longer context';
    return this.provider.model(await askForModel(this.provider.names(), hint));
  }

  /** For each party: the model set for it, else the log's if it is on offer, else the default. */
  async players(run: Run, userOverride?: string): Promise<Record<Party, ChatModel>> {
    const { model, judgeModel, agentModel, userModel } = readSettings();
    const hasLogged = run.agent.model !== undefined || run.user.model !== undefined;
    // Not every server lists its models, and then the default plays.
    const offered: (string | undefined)[] = hasLogged
      ? await (this.offered ??= this.provider.names().catch(() => []))
      : [];
    const choose = (set: string, logged = ''): ChatModel =>
      this.provider.model(set || (offered.includes(logged) ? logged : model || judgeModel));
    return {
      assistant: choose(agentModel, run.agent.model),
      user: choose(userOverride ?? userModel, run.user.model),
    };
  }

  /** Cancels the command unless the requests stay on this machine, or the user agrees to them. */
  async confirm(requests: string): Promise<void> {
    if (this.provider.isOnThisMachine) return;
    const question = `Send text from this log to ${this.destination}?`;
    await answered(
      vscode.window.showInformationMessage(question, { modal: true, detail: requests }, 'Send'),
    );
  }
}
