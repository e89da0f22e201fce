/** Whether something comes from the quick check or from a judge's review. */
export type Source = 'offline' | 'judge';

export function describeSource(source: Source, judge: string | undefined): string {
  return source === 'offline' ? 'quick check' : `review by ${judge ?? 'a judge'}`;
}

/** As `describeSource`, for a finding, which may come from the answer to one of the user's checks. */
export function describeFindingSource(
  { source, asked }: { source: Source; asked?: { judge: string } | undefined },
  reviewedBy: string | undefined,
): string {
  return asked ? `check answered by ${asked.judge}` : describeSource(source, reviewedBy);
}
