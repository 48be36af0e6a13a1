from ketchup_pbem.cli.spreadsheet import print_csv


def test_formulas_stay_text_and_numbers_stay_numbers(capsysbinary):
    print_csv(["a"], [["=1+1", "+x", "-Ann", "@x", "\t=2", -3, 1.5, None, 'a,"b"', True]])
    assert capsysbinary.readouterr().out == b"""a\r\n'=1+1,'+x,'-Ann,'@x,'=2,-3,1.5,,"a,""b\""",yes\r\n"""


def test_excel_is_told_when_there_is_more_than_ascii(capsysbinary):
    print_csv(["Zoë"], [])
    assert capsysbinary.readouterr().out == "\ufeffZoë\r\n".encode()
