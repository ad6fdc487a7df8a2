// Where the page and its service worker keep the site's files. One origin may hold a site in each of several folders.

export const siteCache = () => caches.open(`turnwright ${new URL(".", location.href).pathname}`);
