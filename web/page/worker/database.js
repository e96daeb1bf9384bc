// The browser's storage: the table `saves`, which is the data folder, and `opened`, the visitor's own games.

const VERSION = 1;

/** @type {Promise<IDBDatabase> | undefined} */
let connection;

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
export function result(request) {
  return new Promise((resolve, reject) => {
    request.addEventListener("success", () => resolve(request.result));
    request.addEventListener("error", () => reject(request.error));
  });
}

async function connect() {
  const request = indexedDB.open("trapdoor", VERSION);
  request.addEventListener("upgradeneeded", () => {
    request.result.createObjectStore("saves", { keyPath: "name" }).createIndex("revision", "revision");
    request.result.createObjectStore("opened", { keyPath: "name" });
  });
  const database = await result(request);
  for (const end of ["versionchange", "close"]) {
    database.addEventListener(end, () => {
      database.close();
      connection = undefined;
    });
  }
  return database;
}

/**
 * Does something to a table, wholly or not at all, and waits until that is so.
 * @template T
 * @param {"saves" | "opened"} name
 * @param {IDBTransactionMode} mode
 * @param {(table: IDBObjectStore) => Promise<T>} act
 */
export async function transact(name, mode, act) {
  const transaction = (await (connection ??= connect())).transaction(name, mode);
  const ended = new Promise((resolve, reject) => {
    transaction.addEventListener("complete", resolve);
    transaction.addEventListener("abort", () => reject(transaction.error));
  });
  const acted = act(transaction.objectStore(name));
  // An error of the script's own would leave the writes before it to be committed.
  acted.catch(() => transaction.error ?? transaction.abort()).catch(() => {});
  return (await Promise.all([acted, ended]))[0];
}
