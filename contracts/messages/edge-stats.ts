/** What a self-hosted Worker tells the process that runs it. Counts start when workerd starts. */
export interface EdgeStats {
  /** By status code. */
  responses: Record<string, number>;
  /** Requests that named a visitor's address, from a peer that is not a trusted proxy. */
  untrustedForwards: number;
}
