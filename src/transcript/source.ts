/** Whether something comes from the quick check or from a judge's review. */
export type Source = 'offline' | 'judge';

export function describeSource(source: Source, judge: string | undefined): string {
  return source === 'offline' ? 'quick check' : `review by ${judge ?? 'a judge'}`;
}
