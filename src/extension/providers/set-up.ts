import * as vscode from 'vscode';
import { connectToEndpoint, OPENAI_URL, parseEndpointUrl } from '../../api';
import type { Endpoint } from '../../models/endpoint';
import { messageOf } from '../../transcript/text';
import { answered, inert, whileBusy } from '../notify';
import { readSettings, saveSettings } from '../settings';
import type { Keys } from './keys';

const TITLE = 'Untold: Set Up Models';
const PROMPT = { title: TITLE, ignoreFocusOut: true };

const PROVIDERS = [
  { label: 'OpenAI', description: 'needs a key', address: OPENAI_URL },
  {
    label: 'Azure OpenAI',
    description: 'needs a key',
    address: 'https://RESOURCE.openai.azure.com/openai/v1',
  },
  { label: 'Ollama', description: 'on this machine', address: 'http://localhost:11434/v1' },
  {
    label: 'Another OpenAI-compatible server',
    description: 'vLLM, llama.cpp, a proxy',
    address: 'http://localhost:8080/v1',
  },
  { label: "VS Code's language models", description: 'no key', address: undefined },
];

function problemWith(address: string): string | undefined {
  try {
    parseEndpointUrl(address.trim());
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

async function askForEndpoint(suggestion: string, keys: Keys): Promise<Endpoint> {
  const prompt =
    'The address of the API. Log text goes there only when you start a review, highlighting or a reroll.';
  const address = await answered(
    vscode.window.showInputBox({
      ...PROMPT,
      prompt,
      value: suggestion,
      validateInput: problemWith,
    }),
  );
  const known = await keys.endpointAt(parseEndpointUrl(address.trim()));
  const key = await answered(
    vscode.window.showInputBox({
      ...PROMPT,
      password: true,
      prompt: `The key for ${known.url.host}. It is kept in VS Code's secret storage.`,
      placeHolder: known.key
        ? 'Leave empty to keep the present key'
        : 'Leave empty if the server needs none',
    }),
  );
  const given = { url: known.url, key: key.trim() || undefined };
  await keys.store(given);
  return given.key ? given : known;
}

export async function askForModelName(prompt: string, value: string): Promise<string> {
  const validateInput = (name: string): string | undefined =>
    name.trim() === '' ? "Type the model's name." : undefined;
  const options = { ignoreFocusOut: true, prompt, value, validateInput };
  return (await answered(vscode.window.showInputBox(options))).trim();
}

/** Offers the models that a server lists, or asks for a name if it lists none. */
export async function askForModel(names: Promise<string[]>, placeHolder: string): Promise<string> {
  const other = 'Type a name…';
  let prompt = 'The name of the model, or of the Azure deployment.';
  const served = await whileBusy('Listing models', () =>
    names.catch((error: unknown) => {
      prompt = inert(`${messageOf(error)} To go on anyway, type a model's name.`);
      return [];
    }),
  );
  if (served.length > 0) {
    const options = { ignoreFocusOut: true, placeHolder };
    const choice = await answered(vscode.window.showQuickPick([...served.sort(), other], options));
    if (choice !== other) return choice;
  }
  return askForModelName(prompt, readSettings().model);
}

async function askForVsCodeModel(): Promise<string> {
  const models = await vscode.lm.selectChatModels();
  if (models.length === 0) {
    throw new Error(
      'VS Code offers no language model. Sign in to an extension that provides one, or choose an endpoint.',
    );
  }
  const items = models.map(({ id, name, vendor }) => ({ id, label: name, description: vendor }));
  return (
    await answered(
      vscode.window.showQuickPick(items, { ...PROMPT, placeHolder: 'The model to use' }),
    )
  ).id;
}

export async function setUpModels(keys: Keys): Promise<void> {
  const { endpoint: present } = readSettings();
  const inUse = present === '' ? [] : [{ label: present, description: 'in use', address: present }];
  const placeHolder = 'Reviews and rerolls need a model. Where does yours run?';
  const { address } = await answered(
    vscode.window.showQuickPick([...inUse, ...PROVIDERS], { ...PROMPT, placeHolder }),
  );
  if (address === undefined)
    return saveSettings({ provider: 'vscode', model: await askForVsCodeModel() });
  const endpoint = await askForEndpoint(address, keys);
  return saveSettings({
    provider: 'endpoint',
    endpoint: endpoint.url.href,
    model: await askForModel(
      (await connectToEndpoint(endpoint)).names(),
      'The model for reviews and rerolls. A stronger one finds more.',
    ),
  });
}
