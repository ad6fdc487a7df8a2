// What the engine has to say: a refusal, the reasons for something, or what a command printed.

import type { Fight } from "./fight.js";

export function ReplyView({ fight }: { fight: Fight }) {
  const { lines, reasons, problems } = fight.reply.value;
  const isEmpty = !lines.length && !reasons.length && !problems.length;
  const cite = (rule: string, line?: string) => (
    <button class="link" onClick={() => fight.bench.showRule(rule, line)}>
      {rule}
    </button>
  );
  // The region stays, since a screen reader may miss one that comes with its text.
  return (
    <div class="play-reply" role="status" aria-label="Reply">
      {!isEmpty && (
        <>
          <div tabIndex={0}>
            {problems.map(({ severity, message, help, file, line }) => (
              <p class={`note ${severity ?? "error"}`}>
                <Prose text={message} /> {file && line && cite(`${file}:${line}`)}
                {help && (
                  <span class="play-help">
                    <Prose text={help} />
                  </span>
                )}
              </p>
            ))}
            {reasons.map(({ text, depth, rule, line }) => (
              <p style={{ paddingInlineStart: `${depth}em` }}>
                <Prose text={text} /> {rule && cite(rule, line)}
              </p>
            ))}
            {lines.length > 1 ? <pre>{lines.join("\n")}</pre> : lines[0] && <Prose text={lines[0]} />}
          </div>
          <button class="quiet" aria-label="Dismiss" onClick={() => fight.clearReply()}>
            ✕
          </button>
        </>
      )}
    </div>
  );
}

/** The engine puts what was typed between backticks. */
function Prose({ text }: { text: string }) {
  return <>{text.split(/`([^`]+)`/).map((part, place) => (place % 2 ? <code>{part}</code> : part))}</>;
}
