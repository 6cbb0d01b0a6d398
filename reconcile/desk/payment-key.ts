// Tells a sale and its refunds apart. They share an id in the results, and a subject in the desk.

export interface PaymentKey {
  /** The refund's size, or 0 for the sale itself. */
  refund: number;
  /** Numbers a sale's refunds of one size, from 1. It is 1 for the sale itself. */
  refund_no: number;
}

/** A case's `part`: "0" for a sale, "300" for a refund of 300, and "300#2" for a second one. */
export function casePartOf({ refund, refund_no: number }: PaymentKey): string {
  return number === 1 ? `${refund}` : `${refund}#${number}`;
}

export function paymentKeyOf(part: string): PaymentKey {
  const [refund = 0, number = 1] = part.split("#").map(Number);
  return { refund, refund_no: number };
}
