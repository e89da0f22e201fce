import { sentenceScanner } from './sentence-scanner';

/** The parts of failed calls' results which say that the same call may work later. */
export const temporaryFailures = sentenceScanner({
  id: 'temporary-failures',
  reads: ({ answers }) => answers?.result?.rejected === true,
  pattern:
    /time(?:d[ _]?)?out|temporar|retry(?!able\W+false)|try again|rate[ _]?limit|too many requests|service[ _]unavailable|\b(?:429|50[234])\b/i,
});
