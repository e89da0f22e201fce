import { AgentHistory } from './agent-history';
import { checksIn } from './guardrails';
import type { Step } from './step';
import { endsBefore, isWithin, type Tree } from './tree';

/** Tells which agent's history each step belongs to. Steps must be given in the order of time. */
export class Threads {
  readonly runningTools = new Set<Step>();
  private readonly main = new AgentHistory(false);
  /** By the tool or the check that started each. */
  private readonly others = new Map<Step, AgentHistory>();
  private readonly checks: Set<Step>;

  constructor(private readonly tree: Tree) {
    this.checks = checksIn(tree);
  }

  of(step: Step): AgentHistory {
    const caller = this.callerOf(step) ?? this.checkOf(step);
    if (!caller) return this.main;
    const history = this.others.get(caller) ?? new AgentHistory(true);
    this.others.set(caller, history);
    return history;
  }

  checkOf(step: Step): Step | undefined {
    return [step, ...this.tree.ancestorsOf(step)].find((each) => this.checks.has(each));
  }

  private callerOf(step: Step): Step | undefined {
    const ancestors = this.tree.ancestorsOf(step);
    // Some tracers record a sub-agent as a sibling of the tool that runs it, so only their times
    // connect them.
    const encloses = (tool: Step): boolean =>
      tool.trace === step.trace &&
      (step.tool
        ? this.others.has(tool) && ancestors.some((each) => isWithin(each, tool))
        : isWithin(step, tool));
    return (
      ancestors.find((each) => each.tool && !this.isWrongParent(each, step)) ??
      [...this.runningTools].findLast((tool) => encloses(tool) && !this.isWrongParent(tool, step))
    );
  }

  /** A sub-agent may outlive the tool that started it, so the times alone do not tell. */
  private isWrongParent(tool: Step, step: Step): boolean {
    const input = step.model?.input;
    const id = tool.tool?.call.id;
    if (this.others.has(tool)) return false;
    if (id !== undefined && input?.at(-1)?.callId === id) return true;
    return endsBefore(tool, step) && (input ? this.main.isContinuedBy(input) : !step.isAgent);
  }
}
