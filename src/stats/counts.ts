/** The outcomes of one group of independent trials. */
export interface Counts {
  yes: number;
  no: number;
}
