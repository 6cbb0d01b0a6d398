import { describe } from "vitest";
import { ledgerContract } from "./testing/contract.ts";

describe("the ledger on SQLite", () => {
  ledgerContract(async () => ({}));
});
