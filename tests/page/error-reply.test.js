import assert from "node:assert/strict";
import { test } from "node:test";
import { ContractError, methodFailure } from "../../src/page/adapter/contract-error.js";
import { errorReply } from "../../src/page/host/error-reply.js";

const asSent = (error) => JSON.parse(JSON.stringify(errorReply(error)));

test("a method that throws is named, with what it threw", () => {
  assert.deepEqual(asSent(methodFailure("init", "no level \ud800")), {
    error: "init() failed: no level \ufffd",
    method: "init",
    thrown: "no level \ufffd",
  });
  assert.deepEqual(asSent(methodFailure("step", "")), { error: "step() failed: ", method: "step", thrown: "" });
});

test("a method that returns a bad value is named, and threw nothing", () => {
  assert.deepEqual(asSent(new ContractError("bad", "score")), { error: "bad", method: "score" });
});

test("other errors name no method, whatever their text or fields", () => {
  assert.deepEqual(asSent(new ContractError("no adapter")), { error: "no adapter" });
  assert.deepEqual(asSent("init() failed: x"), { error: "init() failed: x" });
  assert.deepEqual(asSent({ method: "init" }), { error: '{method: "init"}' });
});
