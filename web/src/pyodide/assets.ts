// Where the engine's files come from. The build's `engine` target writes them, each gzipped.

/** Gives the bytes of one file, gzipped or not. It may call `received` with each chunk's length on the way. */
export type AssetLoader = (name: string, received: (bytes: number) => void) => Promise<Uint8Array<ArrayBuffer>>;

/** From a folder on a web host. */
export function assetsAt(folder: string | URL): AssetLoader {
  return async (name, received) => {
    const url = new URL(name, new URL(String(folder).replace(/\/?$/, "/"), location.href));
    const response = await fetch(url);
    if (!response.ok || !response.body) throw new Error(`${url.href} could not be fetched (${response.status})`);
    const counter = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, stream) {
        received(chunk.length);
        stream.enqueue(chunk);
      },
    });
    return new Uint8Array(await new Response(response.body.pipeThrough(counter)).arrayBuffer());
  };
}

/** From the page itself, where each is base64 in a `<script type="application/gzip" data-asset="NAME">`. */
export const assetsInPage: AssetLoader = async (name) => {
  const text = document.querySelector(`script[data-asset="${name}"]`)?.textContent;
  if (!text) throw new Error(`${name} is missing from this page`);
  return new Uint8Array(await (await fetch(`data:application/gzip;base64,${text}`)).arrayBuffer());
};
