"""Drives the installed kernel with jupyter_client and nbclient. jupyter_test.go runs this."""

import base64
import json
import os
import re
import subprocess
import unittest

import nbformat
from jupyter_client.manager import start_new_kernel
from jupyter_client.session import Session
from nbclient import NotebookClient

PATIENCE = 60
OPEN_SHOP = f"const tab = await browser.tabs.new('{os.environ['SHOP']}')"


def tabrepl(*args):
    return subprocess.run([os.environ["TABREPL"], *args], check=True, stdout=subprocess.PIPE, text=True).stdout


class Kernel(unittest.TestCase):
    def setUp(self):
        self.manager, self.client = start_new_kernel(kernel_name="tabrepl", startup_timeout=PATIENCE)
        self.addCleanup(self.client.stop_channels)
        self.addCleanup(lambda: self.manager.has_kernel and self.manager.shutdown_kernel())

    def execute(self, code, on_output=lambda message: None, **options):
        outputs = {}

        def keep(message):
            outputs[message["msg_type"]] = message["content"]
            on_output(message)

        reply = self.client.execute_interactive(code, output_hook=keep, timeout=PATIENCE, **options)
        return reply["content"], outputs

    def value(self, code, **options):
        return self.execute(code, **options)[1]["execute_result"]["data"]

    def ask(self, request, *args):
        return getattr(self.client, request)(*args, reply=True, timeout=PATIENCE)["content"]

    def test_streams_values_and_errors(self):
        reply, outputs = self.execute("let n = 20; console.log('東京'); n + 1")
        self.assertEqual((reply["status"], reply["execution_count"]), ("ok", 1))
        self.assertEqual(outputs["stream"], {"name": "stdout", "text": "東京\n"})
        self.assertEqual(outputs["execute_result"]["data"], {"text/plain": "21"})

        reply, outputs = self.execute("\nnull.x")
        self.assertEqual((reply["status"], outputs["error"]["ename"]), ("error", "TypeError"))
        self.assertIn(":2:", "\n".join(outputs["error"]["traceback"]))
        self.assertEqual(self.value("n")["text/plain"], "20")

    def test_rows_are_a_table_of_text(self):
        table = self.value("[{name: '<b>Ada</b>', total: 2}, {name: 'Bob', note: null}]")["text/html"]
        self.assertIn("<th>name</th><th>total</th><th>note</th>", table)
        self.assertIn("<td>&lt;b&gt;Ada&lt;/b&gt;</td><td>2</td><td></td>", table)

    def test_screenshot_is_inline(self):
        _, outputs = self.execute(OPEN_SHOP + "; await tab.screenshot({format: 'png'})")
        self.assertTrue(base64.b64decode(outputs["display_data"]["data"]["image/png"]).startswith(b"\x89PNG"))

    def test_editor_requests(self):
        self.execute("const basket = {apples: 1}")
        found = self.ask("complete", "'😀'; basket.ap + 1", 14)
        self.assertEqual((found["matches"], found["cursor_start"], found["cursor_end"]), (["apples"], 12, 14))
        self.assertIn("goto(url", self.ask("inspect", "await shop.goto('x')", 13)["data"]["text/plain"])
        self.assertIn("goto(url", self.ask("inspect", "await shop.goto(", 16)["data"]["text/plain"])
        self.assertFalse(self.ask("inspect", "basket", 3)["found"])
        for code, status in [("if (a) {", "incomplete"), ("1 + 1", "complete")]:
            self.client.is_complete(code)
            self.assertEqual(self.client.get_shell_msg(timeout=PATIENCE)["content"]["status"], status)

    def test_ask_uses_stdin(self):
        answer = self.value("await ask('Code?')", allow_stdin=True, stdin_hook=lambda _: self.client.input("4071"))
        self.assertEqual(answer["text/plain"], "4071")
        reply, _ = self.execute("await ask('Code?')", allow_stdin=False)
        self.assertIn("input_required", reply["traceback"][0])

    def test_interrupt_keeps_bindings_and_restart_drops_them(self):
        def interrupt(message):
            if message["msg_type"] == "stream":
                self.manager.interrupt_kernel()

        reply, _ = self.execute("let kept = 7; console.log('spinning'); for (;;) {}", interrupt)
        self.assertIn("interrupted", reply["evalue"])
        self.assertEqual(self.value("kept")["text/plain"], "7")

        self.manager.restart_kernel()
        self.client.wait_for_ready(timeout=PATIENCE)
        self.assertEqual(self.value("typeof kept")["text/plain"], "undefined")
        self.manager.shutdown_kernel()
        self.assertFalse(json.loads(tabrepl("-s", "jupyter", "status", "--json"))["running"])

    def test_a_failure_aborts_the_cells_behind_it(self):
        self.client.execute("await ask('Ready?'); throw new Error('no')", allow_stdin=True)
        self.client.execute("globalThis.ran = true")
        self.client.get_stdin_msg(timeout=PATIENCE)
        self.client.input("yes")
        statuses = [self.client.get_shell_msg(timeout=PATIENCE)["content"]["status"] for _ in range(2)]
        self.assertEqual(statuses, ["error", "aborted"])
        self.assertEqual(self.value("typeof ran")["text/plain"], "undefined")

    def test_a_message_with_another_key_does_not_run(self):
        Session(key=b"another").send(self.client.shell_channel.socket, "execute_request", {"code": "globalThis.ran = 1"})
        self.assertEqual(self.value("typeof ran")["text/plain"], "undefined")


class Notebook(unittest.TestCase):
    def test_an_export_is_valid_and_runs_unchanged(self):
        seen = tabrepl("-e", OPEN_SHOP + "; await tab.observe()")
        name, order = re.search(r'textbox "Name" (e\d+)', seen)[1], re.search(r'button "Place order" (e\d+)', seen)[1]
        tabrepl("-e", f"await tab.fill('{name}', 'Ada'); await tab.click('{order}'); await tab.expect({{text: 'Thanks'}})")
        tabrepl("-e", "console.log('a picture'); await tab.screenshot()")
        tabrepl("-e", "await tab.read()")
        tabrepl("export", "-o", "order.ipynb")
        tabrepl("replay", "order.ipynb", "-o", "replayed.ipynb")

        for path in ["replayed.ipynb", "order.ipynb"]:
            with open(path, encoding="utf-8") as file:
                nbformat.validate(json.load(file), version=4, version_minor=5)
        executed = NotebookClient(nbformat.read("order.ipynb", as_version=4), timeout=PATIENCE).execute()
        self.assertIn("Thanks, Ada.", executed.cells[-1].outputs[0].data["text/plain"])


unittest.main()
