// Small line drawings, on a grid of 24. Each stands beside a label, or in a button that has one.

const PATHS = {
  Edit: "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4",
  Timeline: "M3 6h8M15 6h6M7 12h10M3 18h4M11 18h10",
  Play: "M7 4l13 8-13 8z",
  Balance: "M5 20V11M12 20V4M19 20v-6",
  Playtest: "M10 4a6 6 0 100 12 6 6 0 000-12zM14.5 14.5L21 21",
  Tests: "M4 13l5 5L20 6",
  Reference: "M12 6C9 4 6 4 3 5v14c3-1 6-1 9 1 3-2 6-2 9-1V5c-3-1-6-1-9 1zM12 6v14",
  folder: "M3 5h6l2 3h10v11H3z",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  bin: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  close: "M6 6l12 12M18 6L6 18",
  tidy: "M4 6h16M9 12h11M9 18h7",
  discard: "M8 4L3 9l5 5M3 9h11a5.5 5.5 0 010 11h-3",
};

export function Icon({ name }: { name: keyof typeof PATHS }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

interface IconButtonProps {
  name: keyof typeof PATHS;
  label: string;
  pressed?: boolean;
  onClick: () => void;
}

export function IconButton({ name, label, pressed, onClick }: IconButtonProps) {
  return (
    <button
      type="button"
      class="quiet square"
      aria-label={label}
      title={label}
      aria-pressed={pressed}
      onClick={onClick}
    >
      <Icon name={name} />
    </button>
  );
}
