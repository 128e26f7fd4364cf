//! Writes a file in whole huge pages.
//!
//! Linux keeps a file in memory in pages as large as the writes that made it. A question about one player reads a little
//! from everywhere, and with small pages a third of its time goes on mapping them.

use std::io::{self, Write};

use tantivy::directory::{AntiCallToken, TerminatingWrite, WritePtr};

const HUGE_PAGE: usize = 2 << 20;

pub(super) struct HugePages {
    file: WritePtr,
    page: Vec<u8>,
}

impl HugePages {
    pub(super) fn over(file: WritePtr) -> WritePtr {
        WritePtr::new(Box::new(HugePages {
            file,
            page: Vec::new(),
        }))
    }
}

impl Write for HugePages {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.page.len() == HUGE_PAGE {
            self.file.write_all(&self.page)?;
            self.page.clear();
        }
        let taken = bytes.len().min(HUGE_PAGE - self.page.len());
        self.page.extend_from_slice(&bytes[..taken]);
        Ok(taken)
    }

    /// Nothing reads a segment's file until it is terminated.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl TerminatingWrite for HugePages {
    fn terminate_ref(&mut self, token: AntiCallToken) -> io::Result<()> {
        self.file.write_all(&self.page)?;
        self.file.terminate_ref(token)
    }
}
