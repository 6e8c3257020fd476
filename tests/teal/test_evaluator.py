"""`pinhole run`, and its scenario files."""

from typing import Any

from harness import Case, program
from support import main

PAY = "itxn_begin; int pay; itxn_field TypeEnum; txn Sender; itxn_field Receiver; "
FUNDED = {"accounts": {"app": {"AcctBalance": 10000}}}


class Evaluator(Case):
    def approves(self, code: str, scenario: Any = None, version: int = 13) -> Any:
        outcome = self.evaluate(program(code, version), scenario)
        self.assertTrue(outcome["approved"], (code, outcome.get("error")))
        return outcome

    def rejects(self, code: str, cause: str, scenario: Any = None, version: int = 13) -> None:
        outcome = self.evaluate(program(code, version), scenario)
        self.assertFalse(outcome["approved"], code)
        self.assertIn(cause, outcome["error"]["message"])
        self.assertEqual((outcome["logs"], outcome["changes"]), ([], {}))

    def test_default_scenario(self) -> None:
        self.approves("txn ApplicationID; global CurrentApplicationID; ==; txn OnCompletion; !; &&;"
                      'txn NumAppArgs; !; &&; global GroupSize; &&; txn Type; byte "appl"; ==; &&')

    def test_where_it_fails(self) -> None:
        source = program("byte 0x01; log\nint 0\nassert // no funds")
        self.assertEqual(self.evaluate(source)["error"],
                         {"message": "assert: the assertion failed (no funds)", "line": 4, "pc": 7})
        self.assertIn(b"in.teal:4:1: assert", self.on("run", source).stdout)

    def test_an_id_that_is_too_small_is_not_replaced_silently(self) -> None:
        for number in (255, 256):
            scenario = self.write("id.json", f'{{"group": [{{"ApplicationID": {number}}}]}}')
            finished = self.on("run", program("txn ApplicationID; itob; log; int 1"), "--scenario",
                               scenario)
            self.assertIn(f"{1001 if number == 255 else number:016x}".encode(), finished.stdout)
            self.assertEqual(b"runs as 1001" in finished.stderr, number == 255)

    def test_a_program_with_no_instructions(self) -> None:
        self.assertEqual(self.evaluate(program(""))["error"]["message"],
                         "the stack must end with one value")

    def test_the_end(self) -> None:
        self.approves("int 0; int 2; return")
        self.rejects("int 1; int 1", "one value")
        self.rejects("byte 0x01", "bytes")
        self.rejects("int 0", "is 0")

    def test_frames(self) -> None:
        self.approves("int 7; callsub f; int 8; ==; return; f: proto 1 1; int 0; frame_dig -1; "
                      "int 1; +; frame_bury 0; int 99; retsub")
        self.approves("int 7; callsub f; return; f: frame_dig -1; retsub")
        self.rejects("int 7; int 7; callsub f; return; f: proto 1 1; frame_dig -2", "no such place")
        self.rejects("callsub f; return; f: proto 0 1; retsub", "too few results")
        self.rejects("callsub f; f: proto 0 0; b f", "only callsub")

    def test_match_skips_other_types(self) -> None:
        self.approves('byte "a"; int 1; int 1; int 1; match no yes no; no: err; yes: int 1')

    def test_limits(self) -> None:
        fill = "int 1; dupn 249; dupn 250; dupn 250; dupn 250; "
        self.approves(fill + "return")
        self.rejects(fill + "dup; return", "1000 values")
        self.approves("int 4096; bzero; len")
        self.rejects("int 4096; bzero; byte 0x00; concat", "4096")
        self.approves("byte 0x; log; " * 32 + "int 1")
        self.rejects("byte 0x; log; " * 33, "32 logs")
        self.rejects("int 1025; bzero; log", "1024 bytes")
        self.rejects("x: int 4096; bzero; pop; b x", "budget")
        finished = self.on("run", program(f"x: {'int 4096; bzero; pop;' * 20} b x"), "--scenario",
                           self.write("s.json", '{"budget": 320000}'), status=1)
        self.assertIn(b"256 MiB", finished.stderr)

    def test_budget(self) -> None:
        loop = "int 200; x: int 1; -; dup; bnz x; !"
        self.rejects(loop, "budget", version=8)
        self.assertEqual(self.approves(loop, {"group": [{}, {}]}, 8)["cost"], 802)
        self.approves("global OpcodeBudget; int 699; ==", version=8)
        self.rejects("int 1; return; " + "keccak256; " * 6, "every instruction", version=3)
        self.assertEqual(self.approves("byte 0x; sha256; len", version=1)["cost"], 10)

    def test_opcodes_that_it_lacks_are_named(self) -> None:
        finished = self.on("run", program("byte 0x\nmimc BN254Mp110"), "--json", status=1)
        self.assertIn(b"in.teal:3:1: error: mimc: the evaluator lacks", finished.stderr)
        self.assertEqual(finished.stdout, b"")

    def test_keccak_and_ed25519(self) -> None:
        """The empty string's hash, and the first vector of RFC 8032."""
        self.approves("byte 0x; keccak256; byte "
                      "0xc5d2460186f7233c927e7db2dcc703c0e500b653ca82273b7bfad8045d85a470; ==")
        check = ("byte 0xe5564300c360ac729086e2cc806e828a84877f1eb8e5d974d873e06522490155"
                 "5fb8821590a33bacc61e39701cf9b46bd25bf5f0595bbe24655141438e7a100b;"
                 "byte 0xd75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a;")
        self.approves(f"byte 0x; {check} ed25519verify_bare", {"budget": 2000})
        self.approves(f"byte 0x00; {check} ed25519verify_bare; !", {"budget": 2000})
        self.approves(f"byte 0x; {check} ed25519verify; !", {"budget": 2000})

    def test_json_and_base64(self) -> None:
        text = '{"s": "a\\u00e9\\ud83d\\ude00", "n": 18446744073709551615, "o": {"k": [1, 2]}}'
        scenario = {"group": [{"Note": text}]}
        outcome = self.approves(
            'txn Note; byte "s"; json_ref JSONString; log; txn Note; byte "o"; json_ref JSONObject;'
            'log; txn Note; byte "n"; json_ref JSONUint64; itob; log; byte "_-8";'
            "base64_decode URLEncoding; log; int 1", scenario)
        self.assertEqual(outcome["logs"], ["aé😀".encode().hex(), b'{"k": [1, 2]}'.hex(), "ff" * 8,
                                           "ffef"])
        self.rejects('txn Note; byte "s"; json_ref JSONUint64', "another type", scenario)
        self.rejects('txn Note; byte "a"; json_ref JSONUint64', "repeats",
                     {"group": [{"Note": '{"a": 1, "a": 2}'}]})
        self.rejects('byte "//9="; base64_decode StdEncoding', "base 64")

    def test_group(self) -> None:
        scenario = {"group": [{"Type": "pay", "Amount": "int:18446744073709551615"},
                              {"Logs": ["x", "y"], "scratch": {"3": "z"}},
                              {"ApplicationArgs": ["itob:5"], "Accounts": ["bob"]}]}
        outcome = self.approves(
            "gtxn 0 Amount; itob; log; int 1; gtxns LastLog; log; gload 1 3; log; int 0;"
            "txnas ApplicationArgs; log; txna Accounts 1; extract 0 4; log; txn GroupIndex",
            scenario)
        self.assertEqual(outcome["logs"], ["ff" * 8, "79", "7a", "0000000000000005", "626f6200"])
        for code, cause in [("gtxn 3 Fee", "no such"), ("txna Accounts 2", "no such"),
                            ("gload 0 0", "no call"), ("gload 2 0", "not run yet"),
                            ("txn NumLogs", "effects")]:
            self.rejects(code, cause, scenario)

    def test_logic_signature(self) -> None:
        self.approves("arg 1; btoi; int 2; ==", {"args": ["", "0x02"]})
        self.approves("txn ApplicationID; !", {"group": [{"Type": "pay"}]})
        self.rejects("arg 0; len", "no such argument")
        self.rejects("arg 0; pop; global Round", "logic signature", {"args": [""]})

    def test_state(self) -> None:
        scenario = {"global_state": {"old": 1, "same": "x"}, "local_state": {"sender": {"n": 4}}}
        outcome = self.approves(
            'byte "old"; app_global_del; byte "same"; byte "x"; app_global_put; byte 0xff; int 2;'
            'app_global_put; int 0; byte "n"; dup2; app_local_get; int 1; +; app_local_put; int 1',
            scenario)
        self.assertEqual(outcome["changes"], {"global_state": {"old": None, "0xff": 2},
                                              "local_state": {"sender": {"n": 5}}})
        self.rejects('int 0; byte "n"; app_local_get', "opted in")
        self.approves('int 0; byte "n"; app_local_get; !', {"group": [{"OnCompletion": "OptIn"}]})
        self.rejects('byte "k"; int 128; bzero; app_global_put', "128 bytes")
        full = scenario | {"applications": {"1001": {"AppGlobalNumUint": 1}}}
        put = 'byte "k"; int 1; app_global_put;'
        self.rejects(put, "schema", full)
        self.approves(f'byte "old"; app_global_del; {put} {put} int 1', full)

    def test_resources(self) -> None:
        ledger = {"assets": {"700": {"AssetName": "Gold"}}}
        self.rejects("int 700; asset_params_get AssetName", "not available", ledger)
        for reference in ["700", "0"]:
            self.approves(f'int {reference}; asset_params_get AssetName; assert; byte "Gold"; ==',
                          ledger | {"group": [{"Assets": [700]}]})
        missing = "int 701; asset_params_get AssetName; +; !"
        shared = {"group": [{"Type": "axfer", "XferAsset": 701}, {}]}
        self.approves(missing, shared, version=9)
        self.rejects(missing, "not available", shared, version=8)
        self.rejects("int 32; bzero; balance", "not available")

    def test_boxes(self) -> None:
        outcome = self.approves(
            'byte "a"; int 1; int 2; byte "X"; box_splice; byte "b"; int 2; box_create; assert;'
            'byte "b"; int 1; byte "Y"; box_replace; byte "b"; int 3; box_resize;'
            'byte "c"; box_del', {"boxes": {"a": "12345", "b": None, "c": ""}})
        self.assertEqual(outcome["changes"]["boxes"],
                         {"a": "0x3158343500", "b": "0x005900", "c": None})
        self.assertEqual(outcome["changes"]["accounts"]["app"]["AcctMinBalance"], 100000 + 3 * 400)
        self.rejects('byte "a"; box_len', "not available")
        self.rejects('byte "a"; byte "xy"; box_put', "another size", {"boxes": {"a": "x"}})
        foreign = 'int 900; byte "a"; app_box_len; assert'
        self.rejects(foreign, "does not allow", {"applications": {"900": {"boxes": {"a": "x"}}}})
        self.approves(foreign, {"applications": {"900": {"AppForeignBoxReads": True,
                                                         "boxes": {"a": "x"}}}})

    def test_inner_payments(self) -> None:
        outcome = self.approves(PAY + "int 500; itxn_field Amount; itxn_submit; itxn Amount",
                                FUNDED)
        self.assertEqual(outcome["inner_groups"], [[
            {"Sender": "app", "Fee": 1000, "Receiver": "sender", "Amount": 500, "Type": "pay"}]])
        self.assertEqual(outcome["changes"]["accounts"],
                         {"app": {"AcctBalance": 8500}, "sender": {"AcctBalance": 500}})
        self.rejects(PAY + "int 9001; itxn_field Amount; itxn_submit", "balance", FUNDED)
        free = PAY + "int 0; itxn_field Fee; itxn_submit; int 1"
        self.rejects(free, "fees", FUNDED)
        self.approves(free, {"group": [{"Fee": 2000}]})
        self.rejects(PAY + "txn Sender; itxn_field Sender; itxn_submit", "cannot send", FUNDED)

    def test_inner_creation_and_calls(self) -> None:
        self.approves("itxn_begin; int acfg; itxn_field TypeEnum;"
                      "int 9; itxn_field ConfigAssetTotal; itxn_submit;"
                      "global CurrentApplicationAddress; itxn CreatedAssetID;"
                      "asset_holding_get AssetBalance; assert; int 9; ==", FUNDED)
        outcome = self.approves(
            PAY + 'itxn_next; byte "appl"; itxn_field Type; int 900; itxn_field ApplicationID;'
            'byte "f"; itxn_field ApplicationArgs; itxn_submit; gitxn 1 LastLog; log; int 1',
            FUNDED | {"available": {"applications": [900]}, "inner_results": [{}, {"Logs": ["r"]}]})
        self.assertEqual(outcome["logs"], ["72"])
        self.assertEqual(outcome["inner_groups"][0][1]["ApplicationArgs"], ["f"])

    def test_templates(self) -> None:
        self.assertIn(b"has no value", self.on("run", program("int TMPL_N"), status=1).stderr)
        self.assertTrue(self.evaluate(program("int TMPL_N"), None, "-D", "TMPL_N=1")["approved"])
        self.approves("int TMPL_N", {"templates": {"TMPL_N": 1}})

    def test_bad_scenarios(self) -> None:
        for text, message in [
                ('{\n "group": [}', "s.json:2:12: error"),
                ("[]", "s.json: error: expected an object"),
                ('{"groups": []}', "groups: a scenario has no such member"),
                ('{"group": [{"Amont": 1}]}', "group[0].Amont: unknown field; did you mean"),
                ('{"group": [{"Fee": -1}]}', "not negative"),
                ('{"group": [{"Fee": 18446744073709551615}]}', "int:N"),
                ('{"group": [{"NumAppArgs": 1}]}', "follows from others"),
                ('{"group": [{"OnCompletion": 6}]}', "from 0 to 5"),
                ('{"group": [{"Sender": "0x00"}]}', "32 bytes"),
                ('{"index": 1}', "index: expected a number from 0 to 0"),
                ('{"budget": 320001}', "from 1 to 320000")]:
            finished = self.on("run", program("int 1"), "--scenario", self.write("s.json", text),
                               status=1)
            self.assertIn(message, finished.stderr.decode())


if __name__ == "__main__":
    main()
