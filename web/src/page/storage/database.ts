// Values by key in IndexedDB, or only in memory if the browser refuses that.

const STORE = "kept";

export interface Database {
  /** False if nothing here will outlive the page. */
  lasts: boolean;
  get<Value>(key: string): Promise<Value | undefined>;
  /** What follows `prefix` in each key that starts with it. */
  keys(prefix: string): Promise<string[]>;
  /** `undefined` deletes. */
  put(key: string, value: unknown): Promise<void>;
  /** As `put`, if `expect` accepts what is there. No other tab can come between the two. */
  swap<Value>(key: string, expect: (old?: Value) => boolean, value: Value | undefined): Promise<boolean>;
}

/** Pages at one origin, and all that are opened as files, may share storage. So each has a `scope`. */
export async function openDatabase(scope: string): Promise<Database> {
  try {
    return inIndexedDb(`turnwright ${scope}`, await connect(`turnwright ${scope}`));
  } catch {
    return inMemory();
  }
}

function connect(name: string): Promise<IDBDatabase> {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open(name, 1);
    request.onupgradeneeded = () => request.result.createObjectStore(STORE);
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error ?? new Error("storage was refused"));
  });
}

function inIndexedDb(name: string, connection: IDBDatabase): Database {
  async function transact<Value>(mode: IDBTransactionMode, work: (store: IDBObjectStore) => { result: Value }) {
    let transaction: IDBTransaction;
    try {
      transaction = connection.transaction(STORE, mode);
    } catch {
      // A browser may close the connection, as when the site's data is cleared.
      connection = await connect(name);
      transaction = connection.transaction(STORE, mode);
    }
    return new Promise<Value>((resolve, reject) => {
      // A full store shows only here: the request itself may have succeeded.
      transaction.onabort = () => reject(transaction.error ?? new Error("the browser's storage failed"));
      const request = work(transaction.objectStore(STORE));
      transaction.oncomplete = () => resolve(request.result);
    });
  }
  const set = (store: IDBObjectStore, key: string, value: unknown) => {
    if (value === undefined) store.delete(key);
    else store.put(value, key);
    // Without this, the write waits for a further turn of a page that may be closing.
    store.transaction.commit();
    return { result: undefined };
  };
  return {
    lasts: true,
    get: <Value>(key: string) => transact("readonly", (store) => store.get(key) as IDBRequest<Value | undefined>),
    keys: async (prefix) => after(prefix, (await transact("readonly", (store) => store.getAllKeys())) as string[]),
    put: (key, value) => transact("readwrite", (store) => set(store, key, value)),
    swap: (key, expect, value) =>
      transact("readwrite", (store) => {
        const outcome = { result: false };
        const old = store.get(key);
        old.onsuccess = () => {
          outcome.result = expect(old.result as typeof value);
          if (outcome.result) set(store, key, value);
        };
        return outcome;
      }),
  };
}

export function inMemory(): Database {
  const values = new Map<string, unknown>();
  const put = (key: string, value: unknown) =>
    Promise.resolve(void (value === undefined ? values.delete(key) : values.set(key, value)));
  return {
    lasts: false,
    get: <Value>(key: string) => Promise.resolve(values.get(key) as Value | undefined),
    keys: (prefix) => Promise.resolve(after(prefix, [...values.keys()])),
    put,
    swap: (key, expect, value) =>
      expect(values.get(key) as typeof value) ? put(key, value).then(() => true) : Promise.resolve(false),
  };
}

function after(prefix: string, keys: string[]): string[] {
  return keys.filter((key) => key.startsWith(prefix)).map((key) => key.slice(prefix.length));
}
