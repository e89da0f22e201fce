import type { Step } from './step';

/** Parent links could form a loop. */
const DEEPEST = 200;

function amountIn({ model, tool, answer }: Step): number {
  const messages = model ? model.input.length + model.output.length : 0;
  return messages + (tool?.result ?? answer ?? '').length;
}

/** The steps of a run in the order of time, with the links between them. */
export class Tree {
  readonly steps: Step[];
  private readonly byId = new Map<string, Step>();

  constructor(steps: readonly Step[]) {
    // An exporter may send a span twice: when it retries, or at the span's start and at its end.
    for (const step of steps) {
      const key = `${step.trace} ${step.id}`;
      const other = this.byId.get(key);
      if (!other || amountIn(step) >= amountIn(other)) this.byId.set(key, step);
    }
    this.steps = [...this.byId.values()].sort((a, b) => a.start - b.start || b.end - a.end);
  }

  /** Nearest first. */
  ancestorsOf(step: Step): Step[] {
    const ancestors: Step[] = [];
    for (
      let parent = this.parentOf(step);
      parent && parent !== step && ancestors.length < DEEPEST;
      parent = this.parentOf(parent)
    )
      ancestors.push(parent);
    return ancestors;
  }

  private parentOf({ trace, parent }: Step): Step | undefined {
    return parent === undefined ? undefined : this.byId.get(`${trace} ${parent}`);
  }
}

/** A tracer that loses its context makes each span the child of one that had already ended. */
export function endsBefore(earlier: Step, later: Step): boolean {
  return earlier.start < later.start && earlier.end <= later.start;
}

export function isWithin(step: Step, { start, end }: Step): boolean {
  return step.start > start && step.end < end;
}
