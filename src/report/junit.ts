import { describeSamples, type TestResult } from '../reroll/regression/result';
import { printable } from '../transcript/text';

const ELEMENTS = { failed: 'failure', unknown: 'error' };

/** XML does not allow control characters, lone surrogates, U+FFFE or U+FFFF. */
function xmlText(text: string): string {
  return printable(text).replace(/[\p{Surrogate}\ufffe\uffff]/gu, '\ufffd');
}

function testCase(result: TestResult): object {
  const { path, name, status, summary, seconds } = result;
  const file = xmlText(path.replaceAll('\\', '/'));
  const details = xmlText([summary, ...describeSamples(result)].join('\n'));
  return {
    '@name': xmlText(name),
    '@classname': file,
    '@file': file,
    '@time': seconds.toFixed(3),
    ...(status === 'passed'
      ? { 'system-out': { '#text': details } }
      : {
          [ELEMENTS[status]]: { '@message': xmlText(summary), '@type': status, '#text': details },
        }),
  };
}

/** JUnit XML. A test that was not decided is an error, since CI systems let a skipped test pass. */
export async function writeJunit(results: readonly TestResult[]): Promise<string> {
  // The library takes a while to load, and few commands need it.
  const { create } = await import('xmlbuilder');
  const totals = {
    '@name': 'untold',
    '@tests': results.length,
    '@failures': results.filter(({ status }) => status === 'failed').length,
    '@errors': results.filter(({ status }) => status === 'unknown').length,
    '@time': results.reduce((sum, { seconds }) => sum + seconds, 0).toFixed(3),
  };
  const testsuite = { ...totals, '@skipped': 0, testcase: results.map(testCase) };
  const root = create({ testsuites: { ...totals, testsuite } }, { encoding: 'UTF-8' });
  return `${root.end({ pretty: true })}\n`;
}
