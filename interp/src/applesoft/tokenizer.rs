//! Turns the text of a line into the bytes that Applesoft stores, with the ROM's quirks.
//!
//! Outside quotes, REM and DATA, spaces are dropped, even inside a keyword, and a keyword is found
//! anywhere, even inside a name. So `IF A THEN` is stored as `IF AT HEN`.

use logos::{Lexer, Logos};

use super::token::Token;

#[derive(Logos, Clone, Copy)]
#[logos(utf8 = false)]
enum Lexeme {
    #[token(b" ", priority = 3)]
    Space,
    #[token(b"\"", priority = 3)]
    Quote,
    #[token(b"?", priority = 3)]
    Question,
    #[regex(br"\{\$[0-9A-Fa-f][0-9A-Fa-f]\}", escaped_byte)]
    Escape(u8),
    #[regex(br"(?s-u:.)", |lexer| lexer.slice()[0], priority = 1)]
    Other(u8),
}

fn escaped_byte(lexer: &Lexer<Lexeme>) -> Option<u8> {
    u8::from_str_radix(str::from_utf8(&lexer.slice()[2..4]).ok()?, 16).ok()
}

/// Whether the bytes so far leave a line in code or in text that is kept as typed.
#[derive(Clone, Copy, Default)]
pub(super) struct Context {
    quoted: bool,
    data: bool,
    remark: bool,
}

impl Context {
    pub(super) fn is_code(self) -> bool {
        !(self.quoted || self.data || self.remark)
    }

    pub(super) fn advance(&mut self, stored: u8) {
        match stored {
            b'"' => self.quoted = !self.quoted,
            b':' if !self.quoted => self.data = false,
            _ if self.is_code() => {
                self.data = stored == Token::Data.byte();
                self.remark = stored == Token::Rem.byte();
            }
            _ => {}
        }
    }
}

/// Where a line comes from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    Keyboard,
    /// A file, in which `{$0D}` stands for that byte.
    File,
    /// A file of LIST's output, which has gained a space after each REM and DATA.
    ListOutput,
}

/// The stored form of the text after a line's number.
pub(super) fn tokenize(text: &[u8], origin: Origin) -> Vec<u8> {
    let mut stored = Vec::with_capacity(text.len());
    let mut context = Context::default();
    let mut lexer = Lexeme::lexer(text);
    while let Some(Ok(lexeme)) = lexer.next() {
        let byte = match lexeme {
            Lexeme::Escape(_) if origin == Origin::Keyboard => {
                let fold = |&byte| if context.is_code() { upper_case(byte) } else { byte };
                stored.extend(lexer.slice().iter().map(fold));
                continue;
            }
            Lexeme::Escape(byte) => {
                stored.push(byte);
                continue;
            }
            _ if !context.is_code() => lexer.slice()[0],
            Lexeme::Space => continue,
            Lexeme::Quote => b'"',
            Lexeme::Question => Token::Print.byte(),
            Lexeme::Other(byte) => match keyword(&text[lexer.span().start..]) {
                Some((token, length)) => {
                    lexer.bump(length - 1);
                    let padded = origin == Origin::ListOutput
                        && matches!(token, Token::Rem | Token::Data)
                        && lexer.remainder().starts_with(b" ");
                    lexer.bump(padded.into());
                    token.byte()
                }
                None => upper_case(byte),
            },
        };
        context.advance(byte);
        stored.push(byte);
    }
    stored
}

/// The //e folds all that lies above the backquote, not only letters.
fn upper_case(byte: u8) -> u8 {
    if byte > b'`' { byte & 0x5F } else { byte }
}

/// The keyword that `text` starts with, and how many bytes spell it.
pub(super) fn keyword(text: &[u8]) -> Option<(Token, usize)> {
    let candidates = Token::starting_with(upper_case(*text.first()?));
    candidates.filter_map(|token| Some((token, spelling(token, text)?))).find(|&(token, length)| {
        // ATN and `A TO` win over AT, but only if the N or O follows the T directly.
        token != Token::At || !matches!(text.get(length), Some(b'N' | b'O' | b'n' | b'o'))
    })
}

fn spelling(token: Token, text: &[u8]) -> Option<usize> {
    let mut typed = text.iter().enumerate().filter(|&(_, &byte)| byte != b' ');
    token.text().bytes().try_fold(0, |_, letter| {
        let (index, &byte) = typed.next()?;
        (upper_case(byte) == letter).then_some(index + 1)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(text: &str) -> String {
        let show = |byte| match Token::from_byte(byte) {
            Some(token) => format!("<{}>", token.text()),
            None => char::from(byte).to_string(),
        };
        tokenize(text.as_bytes(), Origin::File).into_iter().map(show).collect()
    }

    #[test]
    fn keywords_are_found_across_spaces_and_inside_names() {
        assert_eq!(shown("if a then pr int score"), "<IF><AT>HEN<PRINT>SC<OR>E");
    }

    #[test]
    fn at_yields_to_atn_and_to() {
        assert_eq!(shown("ATN A TO AT N"), "<ATN>A<TO><AT>N");
    }

    #[test]
    fn quotes_data_and_remarks_keep_their_text() {
        assert_eq!(
            shown(r#"?"a or":data b ,":":rem x:or"#),
            r#"<PRINT>"a or":<DATA> b ,":":<REM> x:or"#
        );
    }

    #[test]
    fn an_escape_is_a_byte_in_a_file_and_text_at_the_keyboard() {
        assert_eq!(shown("{$4F}R\"{$04}"), "OR\"\x04");
        assert_eq!(tokenize(b"\"{$04}", Origin::Keyboard), b"\"{$04}");
    }
}
