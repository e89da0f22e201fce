// LiteLLM and Inspect put a provider before a model's name, as in `xai/grok-4`. Some real model
// names have a slash too, as in `Qwen/Qwen3-8B`, so the full name is always tried first.

/** The names by which an endpoint may know a model, fullest first. */
export function namesOf(model: string): string[] {
  const parts = model.split('/');
  return parts.map((_, start) => parts.slice(start).join('/'));
}

export function isSameModel(a: string, b: string): boolean {
  return namesOf(a).includes(b) || namesOf(b).includes(a);
}
