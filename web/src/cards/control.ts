import type { Answer, Question } from "../api/types";

export interface ControlProps {
  question: Question;
  /** The card is too fresh to answer, or an answer is on its way. */
  locked: boolean;
  submit(answer: Answer): void;
}
