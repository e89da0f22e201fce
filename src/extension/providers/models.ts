import * as vscode from 'vscode';
import {
  connectToEndpoint,
  endpointFromEnvironment,
  ModelError,
  parseEndpointUrl,
} from '../../api';
import type { ModelProvider } from '../../api/models';
import type { ChatModel } from '../../models/chat-model';
import type { Party } from '../../transcript/run';
import { warn } from '../notify';
import { readSettings } from '../settings';
import type { Keys } from './keys';
import { askForModel, setUpModels } from './set-up';
import { VsCodeModel } from './vscode-model';

async function vsCodeProvider(): Promise<ModelProvider> {
  const models = await vscode.lm.selectChatModels();
  return {
    destination: "VS Code's language model provider",
    isOnThisMachine: false,
    caveat:
      "The model's provider may put its own instructions first, as Copilot does. VS Code reports no token counts, so the totals are estimates.",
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
  const timeoutSeconds = readSettings().requestTimeout || undefined;
  return connectToEndpoint(await keys.endpointAt(url), { timeoutSeconds, onNotice: warn });
}

/** The user's models, by role. */
export class Models {
  private constructor(readonly provider: ModelProvider) {}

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

  judge(): ChatModel {
    const { judgeModel, model } = readSettings();
    return this.provider.model(judgeModel || model);
  }

  /** A judge for one command, in place of the one in the settings. */
  async askForJudge(): Promise<ChatModel> {
    const hint = 'Choose a stronger model, or one with a longer context';
    return this.provider.model(await askForModel(this.provider.names(), hint));
  }

  /**
   * Only the settings choose the model. One that the log names might be a model that the user never
   * meant to pay for.
   */
  forRollouts(party: Party, override?: string): ChatModel {
    const { model, judgeModel, agentModel, userModel } = readSettings();
    const own = override ?? (party === 'user' ? userModel : agentModel);
    return this.provider.model(own || model || judgeModel);
  }
}
