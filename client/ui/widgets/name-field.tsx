import { MAX_NAME_LENGTH } from '../../../shared/room/view.ts';
import './widgets.css';

interface Props {
  value: string;
  /** Called for every keystroke. */
  onInput: (name: string) => void;
  onFocus?: (event: { currentTarget: HTMLInputElement }) => void;
  onBlur?: () => void;
}

export function NameField({ onInput, ...input }: Props) {
  return (
    <label class="field">
      <span class="caption">Your name</span>
      <input
        {...input}
        maxLength={MAX_NAME_LENGTH}
        autocomplete="nickname"
        spellcheck={false}
        onInput={(event) => onInput(event.currentTarget.value)}
      />
    </label>
  );
}
