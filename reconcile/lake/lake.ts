/** Where Parquet is kept. Every object is written once, and its content never changes. */
export interface Lake extends Disposable {
  /** For messages. */
  readonly location: string;
  /** Stores a local file, whole or not at all. False if the name is taken. */
  put(name: string, file: string): Promise<boolean>;
  /** Copies an object to a local file. False if there is none. */
  get(name: string, file: string): Promise<boolean>;
}
