import "./sign-on.css";

export { Account } from "./Account";
export { Button } from "./Button";
