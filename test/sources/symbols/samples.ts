export type Sample = {
  path: string
  text: string
  /** As `kind Container.name line-endLine`. */
  symbols: string[]
  /** Each specifier, with the files that it resolves to. Those files, and `others`, make up the repo. */
  imports: Record<string, string[]>
  others?: string[]
}

export const SAMPLES: Record<string, Sample> = {
  TypeScript: {
    path: 'src/jobs/queue.ts',
    text: `import { db } from '../db.js'
import type { Job } from '@/types'
export * from './retry'
export const LIMIT = 3 // é 日本
export interface Store { load(): Job }
export type Id = string
export class Queue {
  push(job: Job): void {
    const local = 1
  }
  drain = async () => import('zod')
}
export const start = () => {}
enum State { On }`,
    symbols: [
      'constant LIMIT 4-4',
      'interface Store 5-5',
      'method Store.load 5-5',
      'type Id 6-6',
      'class Queue 7-12',
      'method Queue.push 8-10',
      'method Queue.drain 11-11',
      'function start 13-13',
      'enum State 14-14',
    ],
    imports: {
      '../db.js': ['src/db.ts'],
      '@/types': ['src/types.ts'],
      './retry': ['src/jobs/retry/index.ts'],
      zod: [],
    },
    others: ['src/zod.ts'],
  },
  TSX: {
    path: 'web/cart.tsx',
    text: `import { Row } from './row'\nexport function Cart() {\n  const pay = () => {}\n  return <Row onClick={pay} />\n}`,
    symbols: ['function Cart 2-5', 'function Cart.pay 3-3'],
    imports: { './row': ['web/row.tsx'] },
  },
  JavaScript: {
    path: 'lib/app.js',
    text: `var root = require('..')
// require('./commented')
app.use = function use() {}
Route.prototype.all = function () {
}
exports.limit = 3
module.exports = function create() {}
const hooks = { before: () => {}, after() {} }`,
    symbols: [
      'method app.use 3-3',
      'method Route.all 4-5',
      'constant limit 6-6',
      'function create 7-7',
      'constant hooks 8-8',
      'method hooks.before 8-8',
      'method hooks.after 8-8',
    ],
    imports: { '..': ['index.js'] },
  },
  Python: {
    path: 'src/shop/cart.py',
    text: `import json, shop.db as db
from . import tax
from .money import Price
LIMIT = 3
class Cart:
    @property
    def total(self):
        TEMP = 1
app = Cart()`,
    symbols: ['constant LIMIT 4-4', 'class Cart 5-8', 'method Cart.total 7-8', 'variable app 9-9'],
    imports: {
      json: [],
      'shop.db': ['src/shop/db/__init__.py'],
      '.tax': ['src/shop/tax.py'],
      '.money.Price': ['src/shop/money.py'],
    },
    others: ['src/shop/json.py', 'src/shop/__init__.py'],
  },
  Go: {
    path: 'cmd/main.go',
    text: `package main
import (
  "net/http"
  q "example.com/shop/internal/queue"
)
const A, B = 1, 2
type Server struct{}
func (s *Server) Start() {
  var local = 1
}
func main() {}`,
    symbols: [
      'constant A 6-6',
      'constant B 6-6',
      'struct Server 7-7',
      'method Server.Start 8-10',
      'function main 11-11',
    ],
    imports: {
      'net/http': [],
      'example.com/shop/internal/queue': ['internal/queue/a.go', 'internal/queue/b.go'],
    },
    others: ['internal/queue/a_test.go', 'internal/http/a.go'],
  },
  Rust: {
    path: 'crates/shop/src/cart.rs',
    text: `use crate::{db::Pool, Error as E};
use super::tax::*;
use shop_core::Money;
use std::io;
mod line;
pub struct Cart<T>(T);
impl<T> Cart<T> {
    pub fn total(&self) {}
}
trait Priced { fn price(&self); }
mod tests { use super::Cart; }`,
    symbols: [
      'struct Cart 6-6',
      'method Cart.total 8-8',
      'trait Priced 10-10',
      'method Priced.price 10-10',
      'module tests 11-11',
    ],
    imports: {
      'crate::db::Pool': ['crates/shop/src/db/mod.rs'],
      'crate::Error': ['crates/shop/src/lib.rs'],
      'super::tax': ['crates/shop/src/tax.rs'],
      'shop_core::Money': ['crates/shop-core/src/lib.rs'],
      'std::io': [],
      'self::line': ['crates/shop/src/cart/line.rs'],
      'self::Cart': [],
    },
  },
  Java: {
    path: 'src/main/java/shop/Cart.java',
    text: `import java.util.List;
import static shop.tax.Rates.VAT;
import shop.db.*;
class Cart {
  static final int LIMIT = 3;
  Cart() {}
  @Override
  public String toString() { return ""; }
}`,
    symbols: [
      'class Cart 4-9',
      'constant Cart.LIMIT 5-5',
      'constructor Cart.Cart 6-6',
      'method Cart.toString 8-8',
    ],
    imports: {
      'java.util.List': [],
      'shop.tax.Rates.VAT': ['src/main/java/shop/tax/Rates.java'],
      'shop.db.*': ['src/main/java/shop/db/Pool.java'],
    },
  },
  C: {
    path: 'src/queue.c',
    text: `#include <time.h>
#include "queue.h"
#include "alloc.h" /* from
   deps */
#define LIMIT 3
typedef struct job {
    int id;
} job;
int prototype(void);
static job *
next_job(void)
{
#ifdef FAST
    if (a) {
#else
    if (b) {
#endif
    }
}
void stop(void) {
    char *text = "/* not a comment";
}
int count = 0;`,
    symbols: [
      'macro LIMIT 5-5',
      'type job 6-8',
      'function next_job 11-19',
      'function stop 20-22',
      'variable count 23-23',
    ],
    imports: { '<time.h>': [], 'queue.h': ['src/queue.h'], 'alloc.h': ['deps/alloc/alloc.h'] },
    others: ['deps/compat/time.h', 'deps/queue.h'],
  },
  'C++': {
    path: 'src/cart.cpp',
    text: `#include <shop/cart.hpp>
namespace shop {
class Line {
  int price() const { return 1; }
};
const Line &Cart::first() {
  return lines[0];
}
}`,
    symbols: ['module shop 2-9', 'class shop.Line 3-5', 'method Line.price 4-4', 'method Cart.first 6-8'],
    imports: { '<shop/cart.hpp>': ['include/shop/cart.hpp'] },
  },
  'C#': {
    path: 'Shop.Web/Cart.cs',
    text: `using System.Text;
using Shop.Core.Tax;
using static Shop.Core.Rates;
namespace Shop.Web;
public class Cart {
  const int Limit = 3;
  public int Size { get; }
  public void Add() {}
}`,
    symbols: ['class Cart 5-9', 'constant Cart.Limit 6-6', 'property Cart.Size 7-7', 'method Cart.Add 8-8'],
    imports: {
      'System.Text': [],
      'Shop.Core.Tax': ['Shop.Core/Tax/Vat.cs'],
      'Shop.Core.Rates': ['Shop.Core/Rates.cs'],
    },
    others: ['Shop.Core/Text/Words.cs'],
  },
  Ruby: {
    path: 'lib/shop/cart.rb',
    text: `require 'json'
require 'shop/tax'
require_relative 'line'
class Shop::Cart
  LIMIT = 3
  def total
  end
  def self.empty; end
end`,
    symbols: [
      'class Shop.Cart 4-9',
      'constant Cart.LIMIT 5-5',
      'method Cart.total 6-7',
      'method Cart.empty 8-8',
    ],
    imports: { json: [], 'shop/tax': ['lib/shop/tax.rb'], './line': ['lib/shop/line.rb'] },
  },
  PHP: {
    path: 'src/Cart.php',
    text: `<?php
use Shop\\Tax\\{Vat};
use Shop\\Money as M;
require_once __DIR__ . '/helpers.php';
class Cart {
  const LIMIT = 3;
  public function total() {}
}
function make() {}`,
    symbols: ['class Cart 5-8', 'constant Cart.LIMIT 6-6', 'method Cart.total 7-7', 'function make 9-9'],
    imports: {
      'Shop\\Tax\\Vat': ['src/Tax/Vat.php'],
      'Shop\\Money': ['src/Money.php'],
      './helpers.php': ['src/helpers.php'],
    },
  },
  Solidity: {
    path: 'contracts/Shop.sol',
    text: `import {Till} from "./Till.sol";
import "@openzeppelin/contracts/utils/Multicall.sol";
contract Shop {
  uint256 public total;
  event Paid();
  error Closed();
  modifier open() { _; }
  function pay() external {
  }
}`,
    symbols: [
      'contract Shop 3-10',
      'variable Shop.total 4-4',
      'event Shop.Paid 5-5',
      'error Shop.Closed 6-6',
      'modifier Shop.open 7-7',
      'function Shop.pay 8-9',
    ],
    imports: { './Till.sol': ['contracts/Till.sol'], '@openzeppelin/contracts/utils/Multicall.sol': [] },
  },
}
