/**
 * The store of every run's records and results, as Parquet. An object is written once and never
 * changes. The folder of a local file must be writable, for temporary files.
 */
export interface Lake extends Disposable {
  /** The folder or the S3 URL, to show in error messages. */
  readonly location: string;
  /** Stores a local file, whole or not at all. False if the name is taken. */
  put(name: string, file: string): Promise<boolean>;
  /** Copies an object to a local file. False if there is none. */
  get(name: string, file: string): Promise<boolean>;
}
