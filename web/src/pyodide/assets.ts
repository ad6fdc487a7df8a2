// Where the engine's files come from. The build's `engine` target writes them, each gzipped.

export type Bytes = Uint8Array<ArrayBuffer>;

/** Gives the bytes of one file, gzipped or not. It may call `received` with each chunk's length on the way. */
export type AssetLoader = (name: string, received: (bytes: number) => void) => Promise<Bytes>;

/** From a folder on a web host. */
export function assetsAt(folder: string | URL): AssetLoader {
  return async (name, received) => {
    const url = new URL(name, new URL(String(folder).replace(/\/?$/, "/"), globalThis.location?.href));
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

/** A host that labels a `.gz` file with Content-Encoding has the browser unpack it, so it may be plain already. */
export async function gunzipped(bytes: Bytes): Promise<Bytes> {
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes;
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}
