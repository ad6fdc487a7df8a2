// The latest of the timeline, kept scrolled as near to its end as leaves the start of the latest command's news in sight.

import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { sideStyle } from "./table.js";
import type { Table } from "./table.js";

export function TimelineView({ table }: { table: Table }) {
  const isTall = useSignal(false);
  const list = useRef<HTMLOListElement>(null);
  const toNews = () => {
    const news = list.current?.querySelector<HTMLElement>("[data-news]");
    list.current?.scrollTo({ top: news?.offsetTop ?? list.current.scrollHeight });
  };
  useLayoutEffect(toNews, [table.revision, table.timeline.length, table.edition]);
  // Its room changes with each prompt, and it has none while the view is hidden.
  useLayoutEffect(() => {
    const observer = new ResizeObserver(toNews);
    if (list.current) observer.observe(list.current);
    return () => observer.disconnect();
  }, []);
  return (
    <section class={`play-timeline ${isTall.value ? "tall" : ""}`}>
      <ol aria-label="Latest events" tabIndex={0} ref={list}>
        {table.timeline.map(({ kind, when, who, depth, what, details, is_news }) => (
          <li
            data-kind={kind}
            data-news={is_news || undefined}
            style={{ ...sideStyle(table.board, who), "--depth": Math.min(depth, 4) }}
          >
            {when && <small>{when} </small>}
            {who && <b>{who} </b>}
            {depth > 0 && "↳ "}
            {what} <span>{details}</span>
          </li>
        ))}
      </ol>
      <button
        class="quiet"
        aria-label="More of the timeline"
        aria-expanded={isTall.value}
        onClick={() => (isTall.value = !isTall.value)}
      >
        {isTall.value ? "▾" : "▴"}
      </button>
    </section>
  );
}
