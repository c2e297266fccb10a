// For `node --import`. A server that names only a port would listen on every address.
import { Server } from "node:http";

const listen = Server.prototype.listen;
Server.prototype.listen = function (port, onListening) {
  return listen.call(this, Number(port), "127.0.0.1", onListening);
};
