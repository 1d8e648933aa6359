import { expect } from 'chai'
import hre from 'hardhat'
import { compile } from './compile'

const START = 100_000_000n

describe('KnosTestToken', () => {
  before(compile)

  it('gives every address 100 tokens of six decimals, once', async () => {
    const [payer, payee] = await hre.ethers.getSigners()
    const token = await hre.ethers.deployContract('KnosTestToken')
    expect(await token.decimals()).to.equal(6)
    expect(await token.balanceOf(payer)).to.equal(START)

    await token.transfer(payee, START - 1n)
    await token.transfer(payee, 1n)
    expect(await token.balanceOf(payer)).to.equal(0)
    expect(await token.balanceOf(payee)).to.equal(2n * START)
    expect(await token.totalSupply()).to.equal(2n * START)
    await expect(token.transfer(payee, 1n)).to.be.revertedWithCustomError(token, 'ERC20InsufficientBalance')
  })
})
