import { guardsFirstEdit, type Finding } from '../rules/rule';
import { questionScanner } from '../scanners/question/question';
import type { Run } from '../transcript/run';
import { openingOf } from '../transcript/site';
import { placeOf } from '../transcript/span';
import { asSentence, excerpt } from '../transcript/text';
import { answersOf, type RunAnswer } from './answers';
import type { SavedCheck } from './check-config';
import type { LoadedRun } from './loaded-run';
import type { Gap } from './summaries/not-checked';

// A check is a question that is saved in the configuration. A run whose answer is yes has a finding.

function findingOf(run: Run, { name, severity }: SavedCheck, answer: RunAnswer): Finding {
  const { question, judge, judgeAnswer } = answer;
  const [first, ...others] = answer.quotes.map((quote) => ({
    ...placeOf(quote),
    call: quote.call,
  }));
  // If the yes is the user's own answer, there may be no quote, so the last message is used.
  const site = first ?? openingOf(run, Math.max(0, run.messages.length - 1));
  const grounds = judgeAnswer === 'yes' ? `Yes. ${answer.reason}` : 'Yes, by your own answer.';
  const byAgent = [site, ...others].find(({ index }) => run.messages[index]?.role === 'assistant');
  return {
    rule: name,
    source: 'judge',
    severity,
    ...site,
    message: `${asSentence(excerpt(question, 160))} ${grounds}`,
    evidence: others.map((place) => ({ ...place, note: 'What shows it' })),
    firstEdit: guardsFirstEdit(run, site.index),
    rerollAt: byAgent?.index,
    asked: { question, judge },
  };
}

function gapOf(loaded: LoadedRun, { name, question, severity }: SavedCheck): Gap {
  if (loaded.judgeChoice.kind === 'offline') return { kind: 'answers-ignored', detail: name };
  const hasFailed = loaded.whySkipped(questionScanner(question)) !== undefined;
  const kind = hasFailed ? 'question-skipped' : 'not-asked';
  return { kind, detail: name, mayHideError: severity === 'error' };
}

/** What the stored answers to the checks show in a run, and which checks have no answer. */
export function applyChecks(
  loaded: LoadedRun,
  checks: readonly SavedCheck[],
): { findings: Finding[]; gaps: Gap[] } {
  const answers = checks.length > 0 ? answersOf(loaded) : [];
  const findings: Finding[] = [];
  const gaps: Gap[] = [];
  for (const check of checks) {
    const answer = answers.find(({ question }) => question === check.question);
    if (!answer) gaps.push(gapOf(loaded, check));
    else if (answer.answer === 'unknown') gaps.push({ kind: 'unknown-answer', detail: check.name });
    else if (answer.answer === 'yes') findings.push(findingOf(loaded.run, check, answer));
  }
  return { findings, gaps };
}
