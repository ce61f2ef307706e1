/** node-datachannel now and then keeps a closed channel's callback, and with it the process. */
export default function exitSoon() {
  setTimeout(() => process.exit(), 2000).unref();
}
