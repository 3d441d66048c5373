import type { Study } from "../sessions/study.js";
import { Button } from "./controls.js";

const STEPS = {
  start: { label: "First position", plies: -Infinity, icon: "M7 6v12M17 6l-6 6 6 6" },
  back: { label: "Previous move", plies: -1, icon: "M15 6l-6 6 6 6" },
  forward: { label: "Next move", plies: 1, icon: "M9 6l6 6-6 6" },
  end: { label: "Last position", plies: Infinity, icon: "M17 6v12M7 6l6 6-6 6" },
};

export const Icon = ({ path }: { path: string }) => (
  <svg viewBox="0 0 24 24" aria-hidden="true">
    <path d={path} />
  </svg>
);

/** A button that steps through the game. */
export function Step({ study, to }: { study: Study; to: keyof typeof STEPS }) {
  const { label, plies, icon } = STEPS[to];
  const isAtLimit = plies < 0 ? study.ply.value === 0 : !study.isLookingBack.value;
  return (
    <Button look="icon" label={label} isDisabled={isAtLimit} onPress={() => study.step(plies)}>
      <Icon path={icon} />
    </Button>
  );
}
