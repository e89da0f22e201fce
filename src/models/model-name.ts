// LiteLLM and Inspect put a provider before a model's name, as in `xai/grok-4`. Some endpoints have
// such names too, as in `Qwen/Qwen3-8B`, so the name as it stands always comes first.

/** The names by which an endpoint may know a model, fullest first. */
export function namesOf(model: string): string[] {
  const parts = model.split('/');
  return parts.map((_, start) => parts.slice(start).join('/'));
}

export function isSameModel(a: string, b: string): boolean {
  return namesOf(a).includes(b) || namesOf(b).includes(a);
}
