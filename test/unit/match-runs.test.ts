import fc from 'fast-check';
import { expect, test } from 'vitest';
import { matchRuns } from '../../src/analysis/match-runs';
import { earlierHashes, hashConversation } from '../../src/store/conversation-hash';
import { contentKey } from '../../src/store/store';

interface Chat {
  id?: string;
  texts: string[];
  reward?: number;
}

function present({ id, texts, reward }: Chat, position: number) {
  const messages = texts.map((text) => ({ role: 'user' as const, text }));
  return {
    name: { id },
    state: { ...hashConversation(messages), outcome: 'ungraded' },
    position,
    record: () => ({ content: contentKey([id ?? null, texts, reward ?? null]) }),
    earlierHashes: (lengths: ReadonlySet<number>) => earlierHashes(messages, lengths),
  };
}

/** For each run of the log as it is now, the position that it had before. */
function earlierPositions(before: Chat[], now: Chat[]) {
  const seen = before.map(present).map((run) => ({ ...run, record: run.record() }));
  const matches = matchRuns(seen, now.map(present));
  return now.map((_, position) => matches.get(position)?.position);
}

test('every run is found after any mix of reordering, removing, adding, grading and growing', () => {
  const change = fc.record({
    isNamed: fc.boolean(),
    wasThere: fc.boolean(),
    isThere: fc.boolean(),
    added: fc.array(fc.constantFrom('Thanks.', 'Bye.'), { maxLength: 2 }),
    reward: fc.nat(2),
    order: fc.nat(),
  });
  fc.assert(
    fc.property(fc.array(change, { maxLength: 12 }), (changes) => {
      const runs = changes.map((each, number) => ({
        ...each,
        id: each.isNamed ? `run-${number}` : undefined,
        texts: ['Hello.', 'How can I help?', `Order ${number}.`, 'Done.'],
        number,
      }));
      const before = runs.filter(({ wasThere }) => wasThere).map((run) => ({ ...run, reward: 0 }));
      const now = runs
        .filter(({ isThere }) => isThere)
        .sort((a, b) => a.order - b.order)
        .map((run) => ({ ...run, texts: [...run.texts, ...run.added] }));
      const found = earlierPositions(before, now).map((at) => before[at ?? -1]?.number);
      expect(found).toEqual(now.map(({ wasThere, number }) => (wasThere ? number : undefined)));
    }),
  );
});

test('a run that two others continue is taken for neither, unless one has its place', () => {
  const texts = ['Hello.', 'How can I help?', 'Order 1.', 'Done.'];
  const [left, right] = [{ texts: [...texts, 'Left.'] }, { texts: [...texts, 'Right.'] }];
  const other = { texts: ['Other.'] };
  expect(earlierPositions([{ texts }], [other, left, right])).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
  expect(earlierPositions([{ texts }], [left, right])).toEqual([0, undefined]);
});

test('a bare greeting is not taken for the start of a run elsewhere in the log', () => {
  const now = [{ texts: ['Other.'] }, { texts: ['Hello.', 'A new customer.'] }];
  expect(earlierPositions([{ texts: ['Hello.'] }], now)).toEqual([undefined, undefined]);
});
