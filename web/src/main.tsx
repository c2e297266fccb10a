import { render } from "preact";

render(<h1>askrelay</h1>, document.body);
